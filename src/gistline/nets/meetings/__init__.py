"""TopicSeg and TopicSeg+VFOA (Li, Zhang, Ji and Radke, ACL 2019), and their PGN baseline."""
