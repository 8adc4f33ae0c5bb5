"""Write workflows/*.knwf from the nodes' real settings: ``python -m scripts.make_workflows``."""
