"""Loaded by schemathesis, which does not know the media type of a tus PATCH."""
import schemathesis
from hypothesis import strategies

schemathesis.openapi.media_type("application/offset+octet-stream", strategies.binary(max_size=2000))
