import subprocess
import sys


def test_every_export_works_after_a_plain_import():
    program = (
        "import sys, eigenfaces\n"
        "assert 'numpy' not in sys.modules\n"
        "assert eigenfaces.linalg.eigh([[2.0]])[0] == 2\n"
        "for name in eigenfaces.__all__:\n"
        "    assert getattr(eigenfaces, name).__name__.endswith(name)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
