"""What widening small groups does to the known-disease benchmark with the packaged groups.

The benchmark's own diseases are well studied, so widening leaves their groups as they are. To see
what it does for a poorly known disease, every group also loses its lists and all but a few genes.
"""

import known_disease
import numpy as np
from studies import parser, print_table

from gedinet.data.groups import Groups
from gedinet.formats.groups.read import read_groups
from gedinet.network.settings import JoinOptions
from gedinet.runs.network_join import read_join

CUT_TO, WIDEN_TO, ROTATIONS = 10, 30, 300


def cut(groups: Groups) -> Groups:
    pairs = groups.pairs()
    unlisted = pairs.loc[pairs["list"] == "", ["group", "gene", "id", "mondo"]]
    return Groups.from_pairs(unlisted.sample(frac=1, random_state=0).groupby("group").head(CUT_TO))


def main() -> None:
    data = parser(__doc__).parse_args().data
    studies, whole = known_disease.known_studies(data), read_groups()
    loaded = known_disease.load_known(data, studies)
    join = read_join(JoinOptions(disease_network="packaged", links="packaged", widen_to=WIDEN_TO))

    def figures(groups: Groups) -> list[object]:
        ranked = {
            name: known_disease.ranking(one, groups, ROTATIONS) for name, one in loaded.items()
        }
        table = known_disease.judged(ranked, studies)
        tested = [len(one) for one in ranked.values()]
        percentile = 100 * (table["best"] / tested).median()
        return [f"{np.median(tested):,.0f}", f"{percentile:.1f}", *known_disease.figures(table)]

    print_table(
        ["Groups", "Widened to", "Tested groups", "Percentile", *known_disease.HEADER],
        (
            [label, size, *figures(join.widened(groups) if size == WIDEN_TO else groups)]
            for label, groups in (("whole", whole), (f"cut to {CUT_TO} genes", cut(whole)))
            for size in ("off", WIDEN_TO)
        ),
    )


if __name__ == "__main__":
    main()
