"""What the Kubernetes control plane decides about Dynamic Resource Allocation."""
