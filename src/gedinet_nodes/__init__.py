"""The KNIME nodes. A node only translates between KNIME and the core.

KNIME loads these modules for every dialog, so they import the core's heavy parts inside ``run``.
"""
