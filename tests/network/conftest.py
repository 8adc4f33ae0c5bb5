import pytest

from gedinet import network


@pytest.fixture(scope="session")
def hpo_2025(shared):
    folder = shared / "network" / "hpo_2025"
    ontology = network.read_ontology(folder / "hp.obo.gz")
    return ontology, network.read_phenotypes(folder / "phenotype.hpoa.gz")
