"""What people read about a model: its verdict, tables and charts, the HTML report and the prediction form."""
