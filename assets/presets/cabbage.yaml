# Chinese cabbage (Brassica rapa, Chiifu v1.5). The known genes are those collected by the authors of MLAS.
files:
  labels: &mlas
    url: https://raw.githubusercontent.com/Expectorpatro/MLAS/20b384e24b9e05a65be171cb56a0904522cb6ac3/Sequence.rar
    sha256: a603fdbe0ea3a3188e91ab8323b6c8672de64ae64ae3ba644b2f43c48dfabae7
    members:
      cold: Sequence/cold.fasta
      heat: Sequence/heat.fasta
      drought: Sequence/drought.fasta
      salt: Sequence/salt.fasta
  proteins:
    - *mlas
    - url: https://ftp.ebi.ac.uk/ensemblgenomes/pub/release-44/plants/fasta/brassica_rapa/pep/Brassica_rapa.Brapa_1.0.pep.all.fa.gz
