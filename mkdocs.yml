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
      - tutorials/three.md
      - tutorials/experiment.md
      - tutorials/engine.md
  - Guides:
      - guides/playing.md
      - guides/rating.md
      - guides/engines.md
      - guides/game-files.md
      - guides/training.md
      - guides/runs.md
      - guides/your-game.md
<<<<<<< ours
      - guides/solving.md
=======
      - guides/looks.md
>>>>>>> theirs
      - guides/openspiel.md
      - guides/python.md
      - guides/web.md
      - guides/c.md
      - guides/export.md
      - guides/extending.md
  - Explanations:
      - explanations/search.md
      - explanations/chance.md
      - explanations/statistics.md
      - explanations/evolution.md
      - explanations/learning.md
      - explanations/architecture.md
  - Reference:
      - reference/commands.md
      - reference/games.md
      - reference/players.md
      - reference/settings.md
      - reference/python.md
      - reference/limits.md
      - reference/performance.md
      - reference/glossary.md
