"""The workflows that run as they are. A step's place is its column and row on the grid."""

from dataclasses import replace
from typing import Any

from scripts.make_workflows.plan import Box, Plan, Step

FOLDER = {"folder": "knime://knime.workflow/data/results"}
# With no path at all, KNIME would report an error on opening the workflow.
OWN_STUDY = {"settings": {"source": "knime://knime.workflow/data/your_study.csv"}}

GROUP_AND_SCORE = Box(
    1,
    2,
    "2. Group and score",
    "<p>Unless your labels are pos and neg, choose the positive class in the Disease Grouper. Its "
    "view checks the samples.</p><p>The Group Scorer runs every iteration itself, so there is no "
    "loop. Its preset sets the whole protocol.</p>",
)
MODEL_AND_RANK = Box(
    3,
    4,
    "3. Model, rank and cluster",
    "<p>Each node here has a view. The first disease need not be a finding: see that column. The "
    "AUC to report is in the first row of the Baselines table.</p>",
)
WRITE = Box(
    5,
    5,
    "4. Report",
    "<p>Open the view to read it. The files go into this workflow's data folder.</p>",
)
YOUR_DATA = Box(
    0,
    0,
    "1. Read",
    "<p>For the papers' groups, give cancer-DisGeNET.txt, or DisGeNET's own file with the named "
    "filter <em>paper</em>.</p>",
)


def readers(study: dict[str, Any], groups: dict[str, Any]) -> tuple[Step, Step]:
    return (
        Step("expression_reader", (0, 0.5), "A file or a GEO accession", **study),
        Step("groups_reader", (0, 1.5), "Empty: the packaged groups", **groups),
    )


def analysis(
    study: Step, groups: Step, start: int = 1, **details: dict[str, Any]
) -> dict[str, Step]:
    """The five main nodes and the Report Writer, by id; ``details`` go to the node so named."""
    tables = study.wires("Expression") | groups.wires("Groups")
    own = details.get("disease_grouper", {})
    grouper = Step("disease_grouper", (start, 1), "G: match genes to diseases", tables, **own)
    return {"disease_grouper": grouper} | after_grouping(grouper, start, **details)


def after_grouping(grouper: Step, start: int, **details: dict[str, Any]) -> dict[str, Step]:
    steps: dict[str, Step] = {}

    def add(node_id: str, at: tuple[float, float], caption: str, inputs: Any) -> Step:
        steps[node_id] = Step(
            node_id, (at[0] + start - 1, at[1]), caption, inputs, **details.get(node_id, {})
        )
        return steps[node_id]

    scorer = add("group_scorer", (2, 1), "S: score each disease", grouper.wires("Grouped study"))
    scored = scorer.wires("Scored study")
    learner = add("model_learner", (3, 0), "M: test the top diseases", scored)
    clusterer = add("pattern_clusterer", (3, 1.4), "P: cluster rank patterns", scored)
    aggregator = add("rank_aggregator", (3, 2.4), "Rank diseases and genes", scored)
    results = (
        learner.wires("Model results")
        | aggregator.wires("Ranking results")
        | clusterer.wires("Pattern results")
    )
    add("report_writer", (5, 1), "Report, tables and model", scored | results)
    return steps


def quick_start() -> Plan:
    example = Step("example_data", (0, 1), "Leukaemia, 34 patients")
    return Plan(
        "quick_start",
        "GediNET quick start",
        "Which genes tell acute myeloid from lymphoblastic leukaemia, and how well? Click "
        "Execute all, then open the Report Writer's view. It needs no file and no network.",
        [example, *analysis(example, example).values()],
        [
            Box(
                0,
                0,
                "1. Read",
                "<p>For your own data, put an Expression Reader and a Disease Groups Reader "
                "here.</p>",
            ),
            GROUP_AND_SCORE,
            MODEL_AND_RANK,
            WRITE,
        ],
    )


def validation() -> Plan:
    first = Step(
        "example_data", (0, 0.5), "First cohort: 38 patients", {}, {"study": "first_cohort"}
    )
    second = Step(
        "example_data", (3, 2), "Second cohort: 34 others", {}, {"study": "second_cohort"}
    )
    grouper = Step("disease_grouper", (1, 0.5), "Match genes", first.wires("Expression", "Groups"))
    scorer = Step("group_scorer", (2, 0.5), "Split and score", grouper.wires("Grouped study"))
    learner = Step("model_learner", (3, 0.5), "Learn the signature", scorer.wires("Scored study"))
    both = learner.wires("Model") | second.wires("Expression")
    return Plan(
        "validation",
        "Train on one cohort, validate on another",
        "A short signature is learned from one cohort, and tried on patients that it has never "
        "seen. Click Execute all, then open the Predictor's view.",
        [
            *(first, grouper, scorer, learner, second),
            Step("model_writer", (4, 0), "Keep the model", learner.wires("Model")),
            Step("predictor", (4, 1.3), "ROC, AUC and genes", both),
        ],
        [
            Box(
                0,
                2,
                "1. The training cohort",
                "<p>For your own data, put an Expression Reader and a Disease Groups Reader in "
                "place of the Example Data, and choose the positive class in the Grouper.</p>",
            ),
            Box(
                3,
                4,
                "2. Learn and validate",
                "<p>The Learner's last table lists the signature. The second cohort may be from "
                "another platform. If its labels differ, choose its positive class in the "
                "Predictor.</p>",
            ),
        ],
    )


def to_ranker(reading: dict[str, Any], comparing: str) -> list[Step]:
    study, groups = readers(reading, {})
    tables = study.wires("Expression") | groups.wires("Groups")
    grouper = Step("disease_grouper", (1, 1), comparing, tables)
    ranker = Step("disease_ranker", (2, 1), "Open the view", grouper.wires("Grouped study"), FOLDER)
    return [study, groups, grouper, ranker]


def ranking() -> Plan:
    return Plan(
        "ranking",
        "Diseases and themes, with no model",
        "For a small study, or a table from limma, DESeq2 or edgeR. It runs "
        "on the example as it is, in seconds.",
        to_ranker({"settings": {"source": "example_second_cohort"}}, "What to compare"),
        [
            Box(0, 0, "1. Read", "<p>A study, or a table of statistics.</p>"),
            Box(
                1,
                2,
                "2. Group and rank",
                "<p>Run the reader, then choose what to compare and adjust for in the Grouper. The "
                "Ranker writes its report into this workflow's data folder.</p>",
            ),
        ],
    )


def treatment() -> Plan:
    return Plan(
        "treatment",
        "Does a treatment reverse a disease?",
        "Treated samples are compared with untreated ones, and the change with what rises and "
        "falls in known diseases. Give the Expression Reader your own study first.",
        to_ranker(OWN_STUDY, "Positive class: the treated"),
        [
            Box(
                0,
                0,
                "1. Read",
                "<p>For a reference of your own, give the Groups Reader's second source the "
                "results folder of a study of the disease.</p>",
            ),
            Box(
                1,
                2,
                "2. Compare and rank",
                "<p>Run the reader, then choose the treated samples as the positive class in the "
                "Grouper, and the subject column if each patient was sampled twice.</p><p>In the "
                "Ranker's first table, <em>relation</em> is <em>reverses</em> for a disease whose "
                "genes the treatment moves back.</p>",
            ),
        ],
    )


def survival() -> Plan:
    sources = readers(OWN_STUDY, {})
    main = analysis(*sources, disease_grouper={"settings": {"time": "time", "event": "event"}})
    return Plan(
        "survival",
        "A signature of survival",
        "Which diseases' genes go with the hazard, and how well does a risk score order held-out "
        "patients? Give the Expression Reader your own study and its sample sheet first.",
        [*sources, *main.values()],
        [
            Box(0, 0, "1. Read", "<p>The sample sheet needs a time and an event column.</p>"),
            Box(
                1,
                2,
                "2. Group and score",
                "<p>Run the reader, then choose the survival time and the event in the Grouper. "
                "Its view says how the events were read.</p>",
            ),
            Box(
                3,
                4,
                "3. Model, rank and cluster",
                "<p>The Learner's view has the held-out concordance and Kaplan-Meier curves. For "
                "another cohort, give its model to a GediNET Predictor.</p>",
            ),
            WRITE,
        ],
    )


def cohorts() -> Plan:
    first = Step("example_data", (0, 0.5), "First cohort", {}, {"study": "first_cohort"})
    second = Step("example_data", (0, 1.5), "Second cohort", {}, {"study": "second_cohort"})
    groupers = [
        Step(
            "disease_grouper",
            (1, one.at[1]),
            "G: one a cohort",
            one.wires("Expression") | first.wires("Groups"),
        )
        for one in (first, second)
    ]
    ports = {f"Cohort {k}": (one, "Grouped study") for k, one in enumerate(groupers, 1)}
    combiner = Step("cohort_combiner", (2, 1), "One study of all", ports)
    return Plan(
        "cohorts",
        "Train on several cohorts",
        "One ranking and one signature from several cohorts, which may be from different "
        "platforms. It runs on the two packaged cohorts as it is.",
        [first, second, *groupers, combiner, *after_grouping(combiner, 2).values()],
        [
            Box(
                0,
                1,
                "1. Read and group each cohort",
                "<p>For your own data, give each cohort an Expression Reader and a Grouper, and "
                "all Groupers the same Groups table.</p>",
            ),
            Box(
                2,
                3,
                "2. Combine and score",
                "<p>The + at the Combiner's left edge adds a port for a further cohort.</p>",
            ),
            Box(
                4,
                5,
                "3. Model, rank and cluster",
                "<p>The Learner's performance leaves out one whole cohort at a time.</p>",
            ),
            replace(WRITE, first=6, last=6),
        ],
    )


def published_steps() -> tuple[list[Step], dict[str, Step]]:
    sources = readers({"settings": {"source": "example"}}, {})
    main = analysis(*sources, group_scorer={"settings": {"preset": "workflow"}})
    return [*sources, *main.values()], main


def published() -> Plan:
    steps, main = published_steps()
    ranked = main["disease_grouper"].wires("Grouped study")
    ranked |= main["rank_aggregator"].wires("Ranked groups")
    overlap = Step("disease_overlap", (4, 3.6), "Disease-disease association", ranked)
    return Plan(
        "gedinet",
        "GediNET as published",
        "The protocol of the authors' KNIME workflow (Qumsiyeh, Showe and Yousef 2022), without "
        "its faults; the preset 'paper' follows their text instead. It runs on the example as it "
        "is. To replicate a study, give the Expression Reader its accession, such as GDS2545.",
        [*steps, overlap],
        [YOUR_DATA, GROUP_AND_SCORE, MODEL_AND_RANK, WRITE],
    )


def pro() -> Plan:
    patterns = Box(
        3,
        4,
        "3. Find the patterns",
        "<p>The Rank Pattern Clusterer gives the paper's cumulative table and clusters, and its "
        "view the band histogram and heat map. The gene heat map is in the Rank Aggregator's "
        "view.</p>",
    )
    return Plan(
        "gedinet_pro",
        "GediNETPro",
        "Clusters of diseases whose scores rise and fall together over the iterations (Qumsiyeh, "
        "Yazici and Yousef 2023). It runs on the example as it is. For RNA-seq, give the "
        "Expression Reader raw counts: TMM is fitted on each training part.",
        published_steps()[0],
        [YOUR_DATA, GROUP_AND_SCORE, patterns, WRITE],
    )


def network() -> Plan:
    genes = Step("gene_network_weighter", (0.5, 0), "STRING")
    diseases = Step("disease_similarity", (0.5, 1.5), "Diseases with like phenotypes")
    both = genes.wires("Gene network") | diseases.wires("Disease network", "Known links")
    disease = {"disease": "Marfan syndrome", "top": 100}
    return Plan(
        "network",
        "Disease genes from networks",
        "Ranks a disease's candidate genes by a random walk on a gene network and a disease "
        "network (Le and Dang 2016). It runs on the packaged networks as it is.",
        [
            genes,
            diseases,
            Step("gene_prioritizer", (2.5, 0), "Candidates for one disease", both, disease),
            Step(
                "prioritization_validator",
                (2.5, 1.5),
                "Find hidden known genes",
                both,
                {"max_folds": 1000},
            ),
        ],
        [
            Box(
                0,
                1,
                "1. Build the networks",
                "<p>With no file, these give the packaged STRING network and a network of rare and "
                "common diseases. Either node also reads newer files.</p>",
            ),
            Box(
                2,
                3,
                "2. Rank and validate",
                "<p>Name your disease in the Prioritizer; its view says why each candidate is "
                "there. The Validator shows what the disease network adds.</p>",
            ),
        ],
    )


PLANS = [
    quick_start(),
    validation(),
    ranking(),
    treatment(),
    survival(),
    cohorts(),
    published(),
    pro(),
    network(),
]
