import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent


def test_mypy_accepts_correct_user_code_and_catches_the_mistakes():
    command = [sys.executable, "-m", "mypy", "--strict", "--follow-imports=silent", str(HERE / "user_code.py")]
    result = subprocess.run(command, cwd=HERE.parents[1], capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
