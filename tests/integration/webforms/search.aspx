<%@ Page Language="C#" %>
<%@ Import Namespace="System.Data" %>
<%@ Import Namespace="System.IO" %>
<script runat="server">
// The search is kept in the session, as many public registers keep theirs.
DataTable Permits() {
    var table = new DataTable();
    var lines = File.ReadAllLines(Server.MapPath("permits.csv"));
    foreach (var name in lines[0].Split(',')) table.Columns.Add(name);
    for (var at = 1; at < lines.Length; at++) table.Rows.Add(lines[at].Split(','));
    return table;
}

void Offer(DropDownList list, string column, string filter) {
    list.Items.Clear();
    list.Items.Add(new ListItem("Choose", ""));
    foreach (DataRow row in Permits().Select(filter))
        if (list.Items.FindByValue((string)row[column]) == null) list.Items.Add((string)row[column]);
}

void Page_Load(object sender, EventArgs e) {
    if (!IsPostBack) Offer(county, "County", "");
}

void CountyChosen(object sender, EventArgs e) {
    Offer(town, "Town", "County = '" + county.SelectedValue + "'");
}

void Search(object sender, EventArgs e) {
    Session["filter"] = "Town = '" + town.SelectedValue + "'" + (open.Checked ? " AND Status = 'open'" : "");
    Show(0);
}

void Turn(object sender, GridViewPageEventArgs e) {
    Show(e.NewPageIndex);
}

void Show(int page) {
    var found = new DataView(Permits(), (string)Session["filter"] ?? "1 = 0", "", DataViewRowState.CurrentRows);
    count.Text = found.Count + " permits";
    results.DataSource = found.ToTable(false, "Permit", "Status", "Fee");
    results.PageIndex = page;
    results.DataBind();
}
</script>
<!DOCTYPE html>
<html lang="en">
<head runat="server"><title>Building permits</title></head>
<body>
<h1>Building permits</h1>
<form runat="server">
  <asp:Label runat="server" AssociatedControlID="county" Text="County" />
  <asp:DropDownList runat="server" ID="county" AutoPostBack="true" OnSelectedIndexChanged="CountyChosen" />
  <asp:Label runat="server" AssociatedControlID="town" Text="Town" />
  <asp:DropDownList runat="server" ID="town" />
  <asp:CheckBox runat="server" ID="open" Text="Open only" />
  <asp:Button runat="server" ID="search" Text="Search" OnClick="Search" />
  <p><asp:Label runat="server" ID="count" /></p>
  <asp:GridView runat="server" ID="results" AllowPaging="true" PageSize="10" OnPageIndexChanging="Turn">
    <PagerSettings Mode="NextPrevious" NextPageText="Next" PreviousPageText="Previous" />
  </asp:GridView>
</form>
</body>
</html>
