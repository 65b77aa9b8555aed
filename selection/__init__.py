"""Selection Module: from an index and a configuration to an explained panel."""
