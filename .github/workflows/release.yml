name: Publish the Python images

on:
  release:
    types: [published]

permissions:
  contents: read
  packages: write

jobs:
  image:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        image: [python, deep]
    env:
      IMAGE: ${{ matrix.image }}
    steps:
      - uses: actions/checkout@v4
      - name: Build
        run: containers/build --engine docker "$IMAGE"
      - name: Push
        env:
          TOKEN: ${{ secrets.GITHUB_TOKEN }}
        run: |
          tag=$(jq -r ".$IMAGE.tag" containers/images.json)
          published="ghcr.io/${GITHUB_REPOSITORY,,}/$IMAGE"
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"
          for name in "$tag" "$GITHUB_REF_NAME"; do
            docker tag "localhost/stressrank/$IMAGE:$tag" "$published:$name"
            docker push "$published:$name"
          done
