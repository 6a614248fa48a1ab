"""The methods of Uustalu (2019) and a small network, for comparison with the default."""
