roles:
	desk: [ida]
