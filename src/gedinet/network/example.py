"""The packaged example, ready to walk on."""

from dataclasses import replace

from gedinet.formats.network import packaged
from gedinet.formats.network.content import Links, Network
from gedinet.formats.network.edges import read_disease_network, read_gene_network
from gedinet.formats.network.links import read_links
from gedinet.network.neighbours import nearest_neighbours


def example_networks(neighbours: int = 5) -> tuple[Network, Network, Links]:
    """The gene network, the disease network and the known links."""
    links = read_links(packaged.EXAMPLE_LINKS)
    diseases = nearest_neighbours(read_disease_network(packaged.EXAMPLE_SIMILARITIES), neighbours)
    genes = read_gene_network(packaged.EXAMPLE_INTERACTIONS)
    return genes, replace(diseases, names=links.names), links
