"""From an atlas to pictures: views, faces and panoramas."""
