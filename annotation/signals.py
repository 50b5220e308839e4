"""How the apps that derive things hear of changes that cannot wait for the reconciler.

Each is sent inside the transaction that makes the change, with the study locked.
"""

from django.dispatch import Signal

# Sent before the row goes, with `instance`, `rater` or `study`: erase what was derived from it.
erasing_instance = Signal()
erasing_rater = Signal()
erasing_study = Signal()
# With `rater`, whose `excluded` has just changed.
exclusion_changed = Signal()
# With `rater`, who has stopped: release the work that they hold.
rater_finished = Signal()
# With `study`, after instances were added.
instances_added = Signal()
