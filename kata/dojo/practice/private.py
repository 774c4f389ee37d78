"""Files that stay on the laptop, known by their names: secrets, and what tools leave about."""

import re
from fnmatch import translate

SECRETS = """
    .env .env.* .env-* .env_* *.env .envrc .secrets .secrets.* secrets.json secrets.y*ml
    secrets.toml secrets.ini secrets.txt credentials credentials.json credentials.y*ml
    client_secret*.json service[-_]account*.json token.json .netrc _netrc .pypirc .npmrc .pgpass
    .htpasswd .git-credentials id_rsa id_dsa id_ecdsa id_ecdsa_sk id_ed25519 id_ed25519_sk
    *.pem *.key *.p12 *.pfx *.ppk *.jks *.keystore *.kdbx *.tfstate *.tfstate.*
"""
SAMPLES = "*example* *sample* *template* *.dist *.py"  # They show what a secret looks like.
LITTER = """
    *~ #*# .#* ~$* ._* *.sw[nop] *.orig *.rej *.bak *.tmp *.kate-swp *___jb_*___ 4913
    *.sublime-workspace .DS_Store Thumbs.db desktop.ini .directory .coverage .coverage.* *.pyc
    coverage.xml coverage.json junit*.xml
"""
SECRET_FOLDERS = {".ssh", ".aws", ".gnupg", ".secrets"}
LITTER_FOLDERS = """
    .idea .vscode .vs .history .ipynb_checkpoints .tox .nox .kata-* *.egg-info htmlcov node_modules
"""


def _any_of(patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(map(translate, patterns.split())), re.IGNORECASE)


_SECRET, _SAMPLE, _LITTER, _HEAP = map(_any_of, (SECRETS, SAMPLES, LITTER, LITTER_FOLDERS))


def is_secret(path: str) -> bool:
    """
    >>> [is_secret(path) for path in ("app/.env.local", ".env.example", "secrets.py", ".aws/x")]
    [True, False, False, True]
    """
    *folders, name = path.split("/")
    is_named_so = _SECRET.match(name) and not _SAMPLE.match(name)
    return bool(is_named_so) or not SECRET_FOLDERS.isdisjoint(folders)


def is_litter(path: str) -> bool:
    """
    >>> [is_litter(path) for path in ("kata/#hands.py#", "hands.py.orig", ".coveragerc")]
    [True, True, False]
    """
    *folders, name = path.split("/")
    return bool(_LITTER.match(name)) or any(map(_HEAP.match, folders))


def is_private(path: str) -> bool:
    return is_secret(path) or is_litter(path)
