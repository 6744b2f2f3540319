"""Any assessment as a FHIR R4 bundle."""

from woundgauge.api.fhir.export import export_fhir

__all__ = ["export_fhir"]
