"""What can be read off a pod: its resources, its QoS class, its status text, its containers."""
