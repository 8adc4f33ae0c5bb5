# Tells KNIME where the extension and its Python are. Both paths must be absolute.
# `gedinet knime-config` writes this file for your machine; see docs/knime.md.
org.gedinet.gedinet:
  src: <path_to_this_repository>
  conda_env_path: <path_to_this_repository>/.pixi/envs/default
  debug_mode: false
