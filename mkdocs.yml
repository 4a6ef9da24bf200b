site_name: plybreed
use_directory_urls: false
theme:
  name: readthedocs
  highlightjs: false
extra_css: [site.css]
validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn
markdown_extensions:
  - pymdownx.superfences
  - pymdownx.highlight:
      noclasses: true
exclude_docs: "*.py"
nav:
  - index.md
  - Tutorials:
      - tutorials/class.md
      - tutorials/bot.md
      - tutorials/experiment.md
      - tutorials/engine.md
  - Playing and rating:
      - commands.md
      - games.md
      - players.md
      - python-players.md
      - search.md
      - tree-search.md
      - hidden-information.md
      - dice.md
      - ratings.md
      - tuning.md
      - reviews.md
      - balance.md
      - engines.md
      - game-files.md
      - web.md
  - Training:
      - recipes.md
      - scripts.md
      - self-play.md
      - data.md
      - alphazero.md
      - auto.md
      - policy.md
      - runs.md
      - inputs.md
      - reports.md
      - experiments.md
      - cluster.md
  - Your own code:
      - your-game.md
      - python.md
      - datasets.md
      - environments.md
      - export.md
      - extending.md
      - architecture.md
  - Reference:
      - reference/commands.md
      - reference/settings.md
      - reference/python.md
      - glossary.md
      - limits.md
      - performance.md
