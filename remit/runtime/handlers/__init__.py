"""The work of each activity, in a file of its name, and the parts that they are made of."""
