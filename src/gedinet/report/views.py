"""The pages that KNIME's nodes show, made of the report's own plots."""

from collections.abc import Iterable, Sequence

from gedinet.report.layout import Block, render


def view_html(title: str, blocks: Iterable[Block | None], lead: Sequence[str] = ()) -> str:
    """One offline page: the ``lead`` sentences, then each plot, listing or list of remarks."""
    return render("view.html", title=title, lead=lead, blocks=[b for b in blocks if b is not None])
