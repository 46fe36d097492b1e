"""What scikit-learn asks of every estimator: parameters that it can read, set and clone."""

import inspect
from typing import Any, Self

from eigenfaces.errors import InputError


class NotFittedError(InputError, AttributeError):
    """An estimator was used before ``fit``."""


class Estimator:
    """A subclass stores each argument of ``__init__`` unchanged, and checks it in ``fit``."""

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The arguments of the constructor, by name."""
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **parameters: Any) -> Self:
        """Change arguments of the constructor. They take effect at the next ``fit``."""
        known = self.get_params()
        if unknown := sorted(parameters.keys() - known.keys()):
            raise InputError(
                f"{type(self).__name__} has no parameter {unknown[0]!r}; it has {', '.join(known)}"
            )
        vars(self).update(parameters)
        return self

    def __repr__(self) -> str:
        changed = (
            f"{name}={getattr(self, name)!r}"
            for name, parameter in inspect.signature(type(self)).parameters.items()
            if getattr(self, name) is not parameter.default
        )
        return f"{type(self).__name__}({', '.join(changed)})"

    def __sklearn_is_fitted__(self) -> bool:
        return any(name.endswith("_") for name in vars(self))

    def _check_fitted(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"this {type(self).__name__} is not fitted yet; call fit first")
