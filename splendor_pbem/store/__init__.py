"""Tables, the event log, the outbox and migrations. Nothing here knows what an event means."""

# Every table must be known wherever one is: to copies, and to foreign keys.
from splendor_pbem.store import channel_models as channel_models
from splendor_pbem.store import league_models as league_models
