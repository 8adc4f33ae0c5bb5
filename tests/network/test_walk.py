"""The walk against exact solutions, dense algebra and networkx."""

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from gedinet import network
from gedinet.base.errors import InputError
from gedinet.network.graph import indicator
from gedinet.network.leave_one_out import without_links
from tests.network_samples import links_of, network_of, random_networks, read_shared


def toy_graph(shared, with_diseases=True):
    def read(reader, name):
        return reader(shared / "network" / "reference" / f"toy_{name}.tsv.gz")

    diseases = read(network.read_disease_network, "disease_edges") if with_diseases else None
    genes = read(network.read_gene_network, "gene_edges")
    return network.connect(genes, diseases, read(network.read_links, "disease_genes"))


def test_the_toy_transition_matrix(shared):
    graph, expected = toy_graph(shared), read_shared(shared, "reference/toy_transition")
    nodes = graph.genes.append(graph.diseases)
    matrix = np.zeros((len(nodes), len(nodes)))
    places = nodes.get_indexer(expected["source"]), nodes.get_indexer(expected["target"])
    matrix[places] = expected["probability"]
    np.testing.assert_allclose(graph.transition.toarray(), matrix, rtol=0, atol=1e-12)


def test_the_toy_scores_with_and_without_a_held_out_link(shared):
    cases = read_shared(shared, "reference/toy_scores").groupby(["method", "disease", "held_out"])
    assert len(cases) == 7
    for (method, disease, held_out), expected in cases:
        graph = toy_graph(shared, method == "rwrh")
        known = set(graph.links.genes[graph.links.diseases == disease]) - {held_out}
        sides = graph.genes.isin(known), graph.diseases == disease
        start = graph.starts(*(sparse.csr_array(1.0 * side[None]) for side in sides))
        if held_out == "-":
            scores = graph.walk.scores(start.toarray()[0])
        else:
            link = graph.genes.get_indexer([held_out]), graph.diseases.get_indexer([disease])
            scores = graph.walk.batch(start, detours=without_links(graph, *link))[0]
        expected = expected.set_index("node").loc[graph.genes.append(graph.diseases)]
        np.testing.assert_allclose(start.toarray()[0], expected["start"], rtol=0, atol=1e-12)
        np.testing.assert_allclose(scores / scores.sum(), expected["score"], rtol=0, atol=1e-9)


@given(st.integers(0, 10**6), st.floats(0.05, 0.99), st.floats(0, 1))
def test_both_walks_solve_the_linear_system(seed, restart, jump):
    graph = network.connect(
        *random_networks(seed), network.WalkSettings(restart=restart, jump=jump)
    )
    steps, size = graph.transition.toarray(), graph.transition.shape[0]
    assert set(steps.sum(axis=1).round(12)) <= {0, 1}
    exact = restart * np.linalg.inv(np.eye(size) - (1 - restart) * steps)
    starts = indicator(np.arange(size), np.arange(size), (size, size))
    np.testing.assert_allclose(graph.walk.batch(starts), exact, rtol=0, atol=1e-9)
    single = graph.walk.scores(np.eye(size)[0])
    np.testing.assert_allclose(single, exact[0] / exact[0].sum(), rtol=0, atol=1e-8)


def test_dead_ends_return_to_the_seeds_as_in_networkx():
    graph = network.connect(network_of("A-B B-C:2 C-C D-E:0"))
    start = np.array([0.5, 0, 0, 0.5, 0])
    directed = nx.from_scipy_sparse_array(graph.transition, create_using=nx.DiGraph)
    expected = nx.pagerank(directed, 0.5, dict(enumerate(start)), tol=1e-14)
    np.testing.assert_allclose(graph.walk.scores(start), list(expected.values()), atol=1e-9)


def test_a_self_loop_counts_twice():
    assert network.connect(network_of("A-A A-B")).transition[0, 0] == pytest.approx(2 / 3)


def test_dropped_links_are_counted():
    links = links_of("X-A X-Q Y-R Z-B")
    notes = network.connect(network_of("A-B"), network_of("X-Y", "disease"), links).notes
    assert notes[0].startswith("2 of 4 known links are dropped")
    assert notes[1].startswith("1 known links are dropped from the walk")


@pytest.mark.parametrize(
    ("links", "message"),
    [(None, "only through known links"), ("X-Q", "share no gene"), ("Z-A", "No known link joins")],
)
def test_networks_that_do_not_meet_are_refused(links, message):
    with pytest.raises(InputError, match=message):
        network.connect(network_of("A-B"), network_of("X-Y", "disease"), links and links_of(links))
