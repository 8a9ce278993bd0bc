"""What `import mojiscope` offers. The commands print these same results."""
