"""M: the Top-j Model Learner node."""

from typing import Any

import knime.extension as knext

from gedinet.base.progress import part
from gedinet.base.setting import declared
from gedinet.base.settings import JOBS, GeneOptions
from gedinet.gsm.tables import BASELINES, PERFORMANCE, PREDICTIONS, SIGNATURE
from gedinet_nodes.gsm import presets
from gedinet_nodes.knime.dialog import added, chosen, shows
from gedinet_nodes.knime.facts import facts_of, settings_of
from gedinet_nodes.knime.job import Job
from gedinet_nodes.knime.node import Node, node
from gedinet_nodes.knime.ports import MODEL, MODELING, SCORED, Stored
from gedinet_nodes.knime.table_ports import output_table, schema, to_knime

_GENES = added("0.3.0", declared(GeneOptions), "genes")


@node(
    "model_learner", "Top-j Model Learner", knext.NodeType.LEARNER, "classifier", "AUC", main=True
)
@SCORED.input()
@output_table("Performance", PERFORMANCE)
@output_table("Predictions", PREDICTIONS)
@MODEL.output()
@output_table("Baselines", BASELINES)
@MODELING.output()
@output_table("Signature", SIGNATURE)
@knext.output_view("Held-out performance", "Performance with the baselines, and the signature.")
@shows(presets.after_scorer("modeling") | _GENES | {"jobs": JOBS})
class ModelLearner(Node):
    """Tests models of the top diseases' genes on held-out samples, and fits the final model.

    In each of the Group Scorer's iterations, a model is fitted on the genes of the best-scoring
    groups and tested on samples that took no part in scoring or fitting. Baselines on the same
    splits show whether disease knowledge added anything. The default model is a short signature
    that carries over to other laboratories; the two published presets use a random forest.

    Every learner takes the groups by the Scorer's score. For forests in both steps, as in the
    papers, choose them in the Scorer too.

    Report the AUC in the first row of the Baselines table, which includes the choice of j. It is
    also the flow variable `gedinet_auc`. For survival, a trait or several classes, report what the
    view gives, and the flow variables `gedinet_concordance`, `gedinet_correlation` or
    `gedinet_balanced_accuracy`; only the signature learns those.

    The final model is fitted on all samples; give it to the
    GediNET Predictor or the Model Writer.
    """

    jobs: int

    def specs(self, scored: Any) -> Any:
        presets.settings_after(settings_of(scored), self, "modeling")
        chosen(self, _GENES)
        tables = schema(PERFORMANCE), schema(PREDICTIONS)
        modeling = MODELING.spec(facts_of(scored))
        return *tables, MODEL.spec(), schema(BASELINES), modeling, schema(SIGNATURE)

    def run(self, job: Job, port: Stored) -> Any:
        from gedinet.formats.studies.chosen_genes import read_genes
        from gedinet.gsm.modeling import model
        from gedinet.report.views import learner_view
        from gedinet_nodes.knime.stages import model_port, outcome_port, scored_on

        scored = scored_on(port)
        settings = presets.settings_after(scored.settings, self, "modeling")
        genes = read_genes(chosen(self, _GENES, job)["genes"])
        names, progress = genes.names if genes else None, part(job.progress, 0, 0.97)
        modeling = model(scored, settings, genes=names, jobs=self.jobs, progress=progress)
        of_classes = ["auc", "accuracy"] * modeling.model.readout.has_classes
        measures = modeling.claimed[of_classes].dropna().to_dict()
        if modeling.held_out is not None:
            measures |= modeling.held_out.set_index("measure")["value"].dropna().to_dict()
        job.set_variables(
            **{name: float(value) for name, value in measures.items()},
            model_groups=len(modeling.model.groups),
            model_genes=len(modeling.model.genes),
        )
        return (
            to_knime(PERFORMANCE, modeling.performance),
            to_knime(PREDICTIONS, modeling.predictions),
            model_port(modeling.model),
            to_knime(BASELINES, modeling.baselines),
            outcome_port(MODELING, modeling, settings, port, genes),
            to_knime(SIGNATURE, modeling.signature),
            knext.view_html(learner_view(modeling)),
        )
