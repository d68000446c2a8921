"""What a phone needs: an address, a certificate, and a page that installs."""
