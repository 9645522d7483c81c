"""The model file, and prediction with numpy alone."""

from mtqa_plugin.model.file import SHIPPED, load_model, save_model
from mtqa_plugin.model.model import Model

__all__ = ["SHIPPED", "Model", "load_model", "save_model"]
