"""What the end-to-end suites share. Nothing here knows the appliance's code, only its interfaces."""
from .appliance import Appliance
from .client import Client, ok, refused
from .customer import IDENTITY, Customer
from .demo import Demo
from .system import run, temporary_folder, vector, vitakyc, wait_for
from .wire import Wire

__all__ = [
    "Appliance", "Client", "Customer", "Demo", "IDENTITY", "Wire",
    "ok", "refused", "run", "temporary_folder", "vector", "vitakyc", "wait_for",
]
