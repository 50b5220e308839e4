"""What is stored about staff. Secrets are kept as digests, so the database opens no door."""

from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone


class Role(models.TextChoices):
    """A person's part in one study. Each role may do all that the ones before it may."""

    RESEARCHER = "researcher"
    MANAGER = "manager"
    OWNER = "owner"

    def covers(self, needed: "Role") -> bool:
        order = list(Role)
        return order.index(self) >= order.index(needed)


class Membership(models.Model):
    study = models.ForeignKey("annotation.Study", models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=12, choices=Role)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("study", "user"), name="one_role_each"),)


class OneTimeLink(models.Model):
    """A link that lets its holder do one thing, once. Using it deletes the row."""

    class Purpose(models.TextChoices):
        FIRST_ADMINISTRATOR = "first-administrator"
        INVITATION = "invitation"
        RESET = "reset"
        SIGN_IN = "sign-in"

    digest = models.CharField(max_length=64, unique=True)
    purpose = models.CharField(max_length=20, choices=Purpose)
    # Whose account a reset or sign-in link opens, or who sent an invitation.
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    study = models.ForeignKey("annotation.Study", models.CASCADE, null=True, related_name="staff_invitations")
    role = models.CharField(max_length=12, choices=Role, blank=True)
    note = models.CharField(max_length=200, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()


class ApiToken(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)
    used_at = models.DateTimeField(null=True)


class SignInAttempt(models.Model):
    """A try at a password that has not succeeded. Both columns are keyed hashes."""

    account = models.CharField(max_length=64, db_index=True)
    address = models.CharField(max_length=64)
    at = models.DateTimeField(default=timezone.now, db_index=True)


class AuditEntry(models.Model):
    """One thing that somebody did. It outlives the account that it names."""

    study = models.ForeignKey("annotation.Study", models.CASCADE, null=True, related_name="audit_entries")
    actor = models.CharField(max_length=150)
    action = models.CharField(max_length=100)
    detail = models.TextField(blank=True)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = (models.Index(fields=("study", "-id")),)
