"""The Cohort Combiner node."""

from typing import Any

import knime.extension as knext

from gedinet.base.errors import InputError
from gedinet.data.tables import MATCHED
from gedinet_nodes.knime.job import Job
from gedinet_nodes.knime.node import Node, node
from gedinet_nodes.knime.ports import GROUPED, Stored
from gedinet_nodes.knime.table_ports import output_table, schema, to_knime

_PORTS = 10


def _cohort_inputs(made: type) -> Any:
    for number in range(_PORTS, 0, -1):
        made = GROUPED.input(f"Cohort {number}", optional=number > 2)(made)
    return made


@node("cohort_combiner", "Cohort Combiner", knext.NodeType.MANIPULATOR, "meta-analysis", "together")
@_cohort_inputs
@GROUPED.output()
@output_table("Matched groups", MATCHED)
@knext.output_view("Samples and groups", "What was combined, and any cohort to check.")
class CohortCombiner(Node):
    """Joins several cohorts of one disease, from any platforms, into one study.

    Give each cohort a Disease Grouper of its own, with the same groups, and connect those here;
    the + at the node's left edge adds a port. The Group Scorer or the Disease Ranker comes next.

    Effects are taken within each cohort, and genes need not be shared. The Top-j Model Learner
    then leaves out one whole cohort at a time, and its view has each cohort's figures. A cohort
    whose classes run the other way, or that shares samples with another, is named in a warning.
    """

    def specs(self, *_cohorts: Any) -> Any:
        return GROUPED.spec(), schema(MATCHED)

    def run(self, job: Job, *ports: Stored | None) -> Any:
        from gedinet.data.grouping import group
        from gedinet.gsm.together import combine_cohorts
        from gedinet.report.views import grouper_view
        from gedinet_nodes.knime.stages import grouped_on, grouped_port, listed_groups_on

        given = [port for port in ports if port is not None]
        listed, *others = map(listed_groups_on, given)
        pairs = listed.pairs(categorical=True)
        if not all(other.pairs(categorical=True).equals(pairs) for other in others):
            raise InputError("The cohorts have different groups; give each Grouper the same table.")
        job.progress(0.2, "Combining the cohorts")
        study = combine_cohorts(grouped_on(port).sampled for port in given)
        job.progress(0.7, "Matching the groups")
        grouped, [reading] = group(study, listed), given[0].opened("reading")
        job.warn(study.design.alerts)
        job.set_variables(samples=len(study.samples), cohorts=len(study.design.cohort_samples))
        view = knext.view_html(grouper_view(grouped))
        return grouped_port(grouped, listed, reading), to_knime(MATCHED, grouped.table()), view
