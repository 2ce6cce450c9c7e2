"""The verbs that pages, commands and notebooks all call. `api.pyi` lists them, and each loads on first use."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub("dashboard_core", __file__)
