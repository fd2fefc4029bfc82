# Arabidopsis thaliana (Col-0), under AGI gene IDs.
gene_link: https://plants.ensembl.org/id/{gene}
files:
  # GO annotation by TAIR's and UniProt's curators (CC BY 4.0). It changes over time, so it has no checksum.
  labels:
    url: https://ftp.ebi.ac.uk/pub/databases/GO/goa/ARABIDOPSIS/goa_arabidopsis.gaf.gz
    experiments:
      gene: 'AT[1-5CM]G\d{5}'
      # The response to each stress, with the terms under it and those that regulate it.
      terms:
        drought: [GO:0009414, GO:0009269, GO:0009819, GO:0042631, GO:0071465, GO:0080148, GO:1902584, GO:2000070]
        salt: [GO:0009651, GO:0042538, GO:0042539, GO:0071472, GO:0071475, GO:1901000, GO:1901001, GO:1901002]
        cold: [GO:0009409, GO:0009631, GO:0050826, GO:0070417, GO:0071497]
        heat: [GO:0009408, GO:0010286, GO:0034605, GO:0070370, GO:1900034, GO:1900035, GO:1900036]
  # Araport11, from Ensembl Plants
  proteins:
    url: https://ftp.ensemblgenomes.ebi.ac.uk/pub/plants/release-61/fasta/arabidopsis_thaliana/pep/Arabidopsis_thaliana.TAIR10.pep.all.fa.gz
  # InterPro domains, from UniProt's reference proteome
  terms:
    url: https://rest.uniprot.org/uniprotkb/stream?query=proteome:UP000006548&fields=gene_oln,xref_interpro&format=tsv
    extract: {gene: Gene Names (ordered locus), columns: InterPro, pattern: 'IPR\d{6}'}
