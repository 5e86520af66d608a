"""What sets each cluster apart, in the data's units."""

from typing import Any

from scrapefit.report.model_view import ModelView
from scrapefit.report.table import Table
from scrapefit.terminal_text import brief

MOST_COLUMNS = 20


def description(view: ModelView, cluster: dict[str, Any]) -> list[str]:
    """A sentence for each trait."""
    return [_sentence(view, trait) for trait in cluster["traits"]] or ["No column sets it apart."]


def clusters_table(view: ModelView) -> Table | None:
    rows = [
        [str(cluster["cluster"]), "\n".join(description(view, cluster)), f"{cluster['rows']:,}"]
        for cluster in view.metrics.get("clusters", ())
    ]
    note = "A range holds the middle half of the cluster's rows."
    return Table("Clusters", ["Cluster", "What sets it apart", "Rows"], rows, note, wordy=2) if rows else None


def typical_table(view: ModelView) -> Table | None:
    if not (clusters := view.metrics.get("clusters")):
        return None
    names = [name for name in view.importance if name in clusters[0]["typical"]][:MOST_COLUMNS]
    rows = [[name, *(_value(view, name, cluster["typical"][name]) for cluster in clusters)] for name in names]
    header = ["Column", *(f"Cluster {cluster['cluster']}" for cluster in clusters)]
    note = "The mean of a number, or the commonest value of a category."
    return Table("Typical values", header, rows, note) if rows else None


def _sentence(view: ModelView, trait: dict[str, Any]) -> str:
    name = trait["column"]
    if "share" not in trait:
        low, high, others = (view.written(name, trait[key]) for key in ("low", "high", "others"))
        span = low if low == high else f"{low} to {high}"
        return f"{name} is mostly {span}, against a median of {others} elsewhere."
    shares = f"in {trait['share']:.0%} of its rows, against {trait['others']:.0%} elsewhere."
    if "word" in trait:
        return f"{name} has the word “{brief(trait['word'])}” {shares}"
    return f"{name} is {brief(trait['level']) or 'blank'} {shares}"


def _value(view: ModelView, name: str, value: Any) -> str:
    return brief(value) if isinstance(value, str) else view.writer(name).estimate(value)
