import os
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest
import yaml

from gedinet.base.errors import InputError
from gedinet.cli.knime_config import knime_config
from tests.nodes.backend import ROOT, VARIABLE, source_folders


def test_the_config_names_this_checkout_and_this_python(tmp_path, capsys):
    path = tmp_path / "it's new" / "config.yml"
    for _ in range(2):
        knime_config(path)
    line = capsys.readouterr().out.splitlines()[-1]
    assert line == f"-Dknime.python.extension.config={path.as_posix()}"
    entry = yaml.safe_load(path.read_text())["org.gedinet.gedinet"]
    assert Path(entry["src"]) == ROOT
    if "conda_env_path" in entry:
        assert Path(entry["conda_env_path"]) == Path(sys.prefix)
    else:
        assert Path(entry["python_executable"]) == Path(sys.executable)


def test_the_template_is_filled_in_but_another_extensions_entry_is_never_lost(tmp_path):
    path = Path(shutil.copy(ROOT / "config.yml", tmp_path))
    knime_config(path)
    assert "<path" not in path.read_text()
    both = path.read_text() + "org.other.extension:\n  src: /somewhere\n"
    path.write_text(both)
    with pytest.raises(InputError, match="more than GediNET's entry"):
        knime_config(path)
    assert path.read_text() == both


def test_an_environment_that_knime_cannot_use_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(metadata, "version", lambda _name: "3.11")
    with pytest.raises(InputError, match=r"markdown 3\.8 or 3\.9"):
        knime_config(tmp_path / "config.yml")
    assert not list(tmp_path.iterdir())


def test_the_backend_is_found_in_a_knime_installation(tmp_path, monkeypatch):
    plugins = [
        f"org.knime.python3{part}_5.8.2.v2025" for part in (".nodes", "", ".arrow", ".views")
    ]
    folders = [tmp_path / "plugins" / plugin / "src/main/python" for plugin in plugins]
    for folder in folders:
        folder.mkdir(parents=True)
    monkeypatch.setenv(VARIABLE, str(tmp_path))
    assert source_folders() == folders


def test_the_nodes_run_from_a_folder_that_cannot_be_written_to(knime, tmp_path):
    install = tmp_path / "install"
    shutil.copytree(ROOT / "src", install / "src", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "knime.yml", install)
    folders = [install, *(path for path in install.rglob("*") if path.is_dir())]
    for folder in folders:
        # Permissions do not stop root, but a file in the place of the cache folder does.
        (folder / "__pycache__").touch()
        folder.chmod(0o555)
    before = set(install.rglob("*"))
    code = f"""
from tests.nodes import backend
knime = backend.host().Extension({str(install)!r})
import gedinet
from tests.nodes.chain import group_pairs, run_chain, samples_in_rows
chain = run_chain(knime, [samples_in_rows(), group_pairs(), None])
print(gedinet.__file__, knime.run("report_writer", chain.for_report).view.count("Planted"), sep="|")
"""
    environment = {k: v for k, v in os.environ.items() if k != "NUMBA_CACHE_DIR"}
    environment |= {"XDG_CACHE_HOME": str(tmp_path / "cache"), "NUMBA_OPT": "0"}
    try:
        ran = subprocess.run(
            [sys.executable, "-c", code], cwd=ROOT, env=environment, capture_output=True, text=True
        )
    finally:
        for folder in folders:
            folder.chmod(0o755)
    assert ran.returncode == 0, ran.stderr
    package, mentions = ran.stdout.split("|")
    assert Path(package).is_relative_to(install)
    assert int(mentions) > 0
    assert set(install.rglob("*")) == before
