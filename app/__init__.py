"""The two faces of core: the Streamlit app and the command line."""
