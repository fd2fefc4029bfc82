"""From accessions and reads to counts: the parts that other tools do not do."""
