"""What other species' known genes say about these genes. None of it uses a label of the species to rank."""
