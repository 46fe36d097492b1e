"""Run our eigensolver, SVD and PCA on your own matrices, tables and pictures.

example:
  eigenfaces math eig matrix.txt --steps
"""

import argparse

from eigenfaces.cli.math import compress, eig, pca, pinv, svd

TOOLS = {"eig": eig, "svd": svd, "pinv": pinv, "pca": pca, "compress": compress}


def configure(parser: argparse.ArgumentParser) -> None:
    tools = parser.add_subparsers(metavar="TOOL", required=True)
    for name, module in TOOLS.items():
        description = module.__doc__ or ""
        tool = tools.add_parser(
            name,
            help=description.partition("\n")[0],
            description=description,
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        module.configure(tool)
        tool.add_argument("--json", action="store_true", help="print one object, in full precision")
        tool.set_defaults(run_tool=module.run)


def run(options: argparse.Namespace) -> int:
    options.run_tool(options)
    return 0
