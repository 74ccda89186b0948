from storytree.cli import main

raise SystemExit(main())
