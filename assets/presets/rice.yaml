# Rice (Oryza sativa Japonica, IRGSP-1.0), under RAP-DB's gene IDs.
drop_features: class
gene_link: https://plants.ensembl.org/id/{gene}
files:
  # funRiceGenes (Yao et al. 2018). It changes over time, so it has no checksum.
  labels:
    url: https://funricegenes.github.io/geneKeyword.table.txt
    encoding: latin-1
    extract:
      gene: RAPdb
      symbol: Symbol
      columns: [Keyword, Title]
      words:
        drought: [drought]
        salt: [salt, salinity]
        cold: [cold, chilling]
        heat: [heat, thermotolerance]
        other: [stress, submergence]
  # Ensembl Plants
  fasta:
    url: https://ftp.ensemblgenomes.ebi.ac.uk/pub/plants/release-61/fasta/oryza_sativa/dna/Oryza_sativa.IRGSP-1.0.dna.toplevel.fa.gz
  gff:
    url: https://ftp.ensemblgenomes.ebi.ac.uk/pub/plants/release-61/gff3/oryza_sativa/Oryza_sativa.IRGSP-1.0.61.gff3.gz
  proteins:
    url: https://ftp.ensemblgenomes.ebi.ac.uk/pub/plants/release-61/fasta/oryza_sativa/pep/Oryza_sativa.IRGSP-1.0.pep.all.fa.gz
  # QTG-Finder
  features:
    url: https://raw.githubusercontent.com/carnegie/QTG_Finder/554803e40c83550624425395eb848949e912090e/QTG_old_version/V1.1/prediction/model_training/rice_features_v2.csv
    sha256: 4a1bf536afcc8cc77dd0eaac9b70cff0a808a5ced822754d23390065efbdc02f
  # STRING 12
  ppi:
    url: https://stringdb-downloads.org/download/protein.links.detailed.v12.0/39947.protein.links.detailed.v12.0.txt.gz
  ppi_aliases:
    url: https://stringdb-downloads.org/download/protein.aliases.v12.0/39947.protein.aliases.v12.0.txt.gz
  # RAP-DB
  id_map:
    url: https://rapdb.dna.naro.go.jp/download/archive/RAP-MSU_2026-02-05.txt.gz
  terms:
    url: &annotation https://rapdb.dna.naro.go.jp/download/archive/irgsp1/IRGSP-1.0_representative_annotation_2026-02-05.tsv.gz
    # Latin-1 passes whatever its curators' notes hold.
    encoding: latin-1
    extract: {gene: Locus_ID, columns: [GO, InterPro], pattern: 'GO:\d{7}|IPR\d{6}'}
  gene_names:
    url: *annotation
    encoding: latin-1
  go_annotations:
    url: *annotation
    encoding: latin-1
    extract: {gene: Locus_ID, columns: GO, pattern: 'GO:\d{7}'}
  # The Gene Ontology Consortium
  go_obo:
    url: https://purl.obolibrary.org/obo/go/go-basic.obo
