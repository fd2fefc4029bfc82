name: Publish the Python image

on:
  release:
    types: [published]

permissions:
  contents: read
  packages: write

jobs:
  image:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - name: Build
        run: containers/build --engine docker python
      - name: Push
        env:
          TOKEN: ${{ secrets.GITHUB_TOKEN }}
        run: |
          tag=$(jq -r .tag containers/images.json)
          published="ghcr.io/${GITHUB_REPOSITORY,,}"
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"
          for name in "$tag" "$GITHUB_REF_NAME"; do
            docker tag "localhost/stressrank/python:$tag" "$published:$name"
            docker push "$published:$name"
          done
