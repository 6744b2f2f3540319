"""What stands between the network and the device. gRPC and HTTP share one `Gateway`."""
