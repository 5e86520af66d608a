"""A small table with a unit, a gap, a repeated name and dates."""

TABLE = """<table><tr><th>name<th>floor area<th>rooms<th>class<th>day
<tr><td>a<td>80 m²<td>4<td>x<td>2024-01-01<tr><td>b<td>30 m²<td>0<td><td>2024-03-01
<tr><td>a<td>90 m²<td>—<td>y<td>2024-05-01</table>"""
