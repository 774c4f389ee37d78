"""Which files stay out of a commit, such as secrets and editors' backups. Their paths decide."""

import posixpath
import re
from collections.abc import Collection
from fnmatch import translate

from kata.dojo.core.project import KATA
from kata.dojo.core.tree import folders_above

SECRETS = """
    .env .env.* .env-* .env_* *.env .envrc .secrets .secrets.* secrets.json secrets.y*ml
    secrets.toml secrets.ini secrets.txt credentials credentials.json credentials.y*ml
    client_secret*.json service[-_]account*.json token.json .netrc _netrc .pypirc .npmrc .pgpass
    .htpasswd .git-credentials id_rsa id_dsa id_ecdsa id_ecdsa_sk id_ed25519 id_ed25519_sk
    *.pem *.key *.p12 *.pfx *.ppk *.jks *.keystore *.kdbx *.tfstate *.tfstate.*
    *.p8 *.tfvars *.tfvars.json *.kubeconfig kubeconfig .vault-token .dockercfg .s3cfg .boto .my.cnf
    id_rsa[-_.]* id_dsa[-_.]* id_ecdsa[-_.]* id_ed25519[-_.]* secret.json secret.y*ml secret.toml
    secret.txt *[-_.]credentials.json *[-_.]credentials.y*ml credentials.toml credentials.ini
"""
SAMPLES = "*example* *sample* *template* *.dist *.py *.pub"  # They only look like secrets.
LITTER = """
    *~ #*# .#* ~$* ._* *.sw[nop] *.orig *.rej *.bak *.tmp *.kate-swp *___jb_*___ 4913
    *.sublime-workspace .DS_Store Thumbs.db desktop.ini .directory .coverage .coverage.* *.pyc
    coverage.xml coverage.json junit*.xml
"""
SECRET_FOLDERS = {".ssh", ".aws", ".gnupg", ".secrets", ".kube", ".azure"}
LITTER_FOLDERS = """
    .idea .vscode .vs .history .ipynb_checkpoints .tox .nox .kata-* *.egg-info htmlcov node_modules
"""
# What one machine's copy of a project has, even among its code.
LOCAL = "local_settings.py settings_local.py *.log *.db *.sqlite *.sqlite3"
SETTINGS = """
    practice.toml kata.toml pyproject.toml setup.cfg tox.ini pytest.ini .pytest.ini pytest.toml
    .pytest.toml requirements*.txt uv.lock poetry.lock .gitignore .gitattributes
"""


def _any_of(patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(map(translate, patterns.split())), re.IGNORECASE)


_SECRET, _SAMPLE, _LITTER, _LITTER_FOLDER = map(_any_of, (SECRETS, SAMPLES, LITTER, LITTER_FOLDERS))
_LOCAL, _SETTING = map(_any_of, (LOCAL, SETTINGS))


def is_secret(path: str) -> bool:
    """
    >>> [is_secret(path) for path in ("app/.env.local", ".env.example", "secrets.py", ".aws/x")]
    [True, False, False, True]
    """
    *folders, name = path.split("/")
    is_named_so = _SECRET.match(name) and not _SAMPLE.match(name)
    is_dockers_login = (folders[-1:], name) == ([".docker"], "config.json")
    return bool(is_named_so) or is_dockers_login or not SECRET_FOLDERS.isdisjoint(folders)


def is_litter(path: str) -> bool:
    """
    >>> [is_litter(path) for path in ("kata/#hands.py#", "hands.py.orig", ".coveragerc")]
    [True, True, False]
    """
    *folders, name = path.split("/")
    return bool(_LITTER.match(name)) or any(map(_LITTER_FOLDER.match, folders))


def is_private(path: str) -> bool:
    return is_secret(path) or is_litter(path)


def of_the_project(new: Collection[str], tracked: Collection[str], prefix: str = "") -> set[str]:
    """The new files in the project's folder that are code, tests or settings, or lie among code.

    The project's top folder holds all kinds of things, so to lie there is not enough.

    >>> new = ["app/a.py", "app/pay.csv", "app/fares/zones.csv", "app/tests/a.xml", "hr/b.py"]
    >>> sorted(of_the_project(new, ["app/fares/prices.py"], "app/"))
    ['app/a.py', 'app/fares/zones.csv', 'app/tests/a.xml']
    """
    inside = [path.removeprefix(prefix) for path in (*new, *tracked) if path.startswith(prefix)]
    modules = {path for path in inside if path.endswith(".py")}
    code_folders = set(map(posixpath.dirname, modules)) - {""}

    def belongs(path: str) -> bool:
        folder, name = posixpath.split(path)
        is_in_a_package = any(f"{each}/__init__.py" in modules for each in folders_above(path))
        is_among_code = folder in code_folders or is_in_a_package
        is_needed = KATA.is_code(path) or KATA.is_test(path) or _SETTING.match(name)
        return bool(is_needed or is_among_code) and not _LOCAL.match(name)

    return {path for path in new if path.startswith(prefix) and belongs(path.removeprefix(prefix))}
