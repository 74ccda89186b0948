"""Story trees (Haghighatkah et al., LREC 2022), one for each story."""

from storytree.trees.forest import ROLES, Forest, grow_forest

__all__ = ["ROLES", "Forest", "grow_forest"]
