"""ResourceQuota: what objects use, which quotas apply, admission and the recount."""
